"""The lowered form, which every engine reads. Engines say `ir.Move`, so all is gathered here."""

from rulespec.ir.boards import *  # noqa: F403
from rulespec.ir.checks import *  # noqa: F403
from rulespec.ir.expressions import *  # noqa: F403
from rulespec.ir.game import *  # noqa: F403
from rulespec.ir.questions import *  # noqa: F403
from rulespec.ir.statements import *  # noqa: F403
from rulespec.ir.storage import *  # noqa: F403
from rulespec.ir.types import *  # noqa: F403
