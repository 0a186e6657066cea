"""The entry of our child processes. Usage: python -m e2eplan.worker.child_main SCRATCH MODULE"""

import sys
from importlib import import_module

from e2eplan.base.memory import uncollected

if __name__ == "__main__":
    with uncollected():
        import asyncio

        module = import_module(sys.argv[2])
    asyncio.run(module.main())
