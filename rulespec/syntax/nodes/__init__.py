"""The syntax tree. Its users say `nodes.Move`, so all is gathered here."""

from rulespec.syntax.nodes.declarations import *  # noqa: F403
from rulespec.syntax.nodes.expressions import *  # noqa: F403
from rulespec.syntax.nodes.questions import *  # noqa: F403
from rulespec.syntax.nodes.statements import *  # noqa: F403
from rulespec.syntax.nodes.tree import *  # noqa: F403
