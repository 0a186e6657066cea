"""The parent process: it selects cases, schedules them on a pool of workers, and proves them."""
