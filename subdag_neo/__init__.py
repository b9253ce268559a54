"""Find the small sub-DAG of categories that best organises a set of weighted articles.

The public names stand in `__init__.pyi`. Each is imported on first use, so a command pays only for its own.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
