"""One module a file format. Every coordinate conversion and input check lives here.

Readers take a path and raise `InputError`. Writers return bytes, which `outputs` puts in place.
"""
