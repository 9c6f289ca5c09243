"""Reads copy-number data and its side files as their producers wrote them."""

import lazy_loader

# Imported on first use, since opening a stored result needs only the sample sheet's reader.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
