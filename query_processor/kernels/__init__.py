"""The compiled inner loops. Importing a module here loads its machine code, or compiles it the first time.

Kernels read mapped files by address, without bounds checks: a part's checksum is verified before its address is
handed out, and whoever passes an address keeps the segment alive.
"""
