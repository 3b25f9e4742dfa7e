from tests.engines.native.conftest import strict_compiler

__all__ = ["strict_compiler"]
