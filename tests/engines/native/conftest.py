import shutil

import pytest

from tests.support.conformance import STRICT_COMPILER


@pytest.fixture(autouse=True, scope="module")
def strict_compiler():
    """A warning stops the compiler, which these tests see as a notice."""
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler named `cc`")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CC", STRICT_COMPILER)
        yield
