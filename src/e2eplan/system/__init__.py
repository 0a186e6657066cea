"""All that is particular to Linux, macOS or Windows: process ownership, home folders, displays and binaries."""
