"""The PEP 249 driver. A connection has a link to its library: in this process, in a child process, or over HTTP.

`import dlserver` imports all but the links, so the rest keeps to the light parts of the standard library.
"""
