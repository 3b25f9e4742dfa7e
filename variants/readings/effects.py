"""What the slips of a translation do to the game."""

from dataclasses import dataclass, field, replace
from typing import Unpack

from rulespec import Configuration, Spec
from rulespec.proofreading.findings import Finding, Proofreading
from variants.readings.alternatives import alternatives
from variants.readings.judgements import Judge, Judgement
from variants.readings.run import Judging, rank
from variants.runs.plans import Options, Plan
from variants.runs.workers import Workers


@dataclass(frozen=True)
class PlayedProofreading(Proofreading):
    """`effects` has the findings whose changed rule is known, each judged as a reading."""

    effects: dict[Finding, Judgement] = field(default_factory=dict)
    agents: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    partial: bool = False


def with_effects(
    result: Proofreading,
    spec: Spec,
    configuration: Configuration,
    *,
    budget: float | None = None,
    effort: float | None = None,
    **options: Unpack[Options],
) -> PlayedProofreading:
    """An unknown effect ranks below one that is seen, and above a harmless one."""
    from rulespec.doubts.mistranslations import Mistranslations

    plan = Plan(**options)
    configuration = plan.seated(configuration)
    game, judging = spec.game(configuration), Judging(spec, plan, budget, effort)
    slips, notices = Mistranslations(spec, game.configuration, result), judging.notices
    if not slips.is_quoted:
        notices.append(
            f"No `source` of the spec is in {result.original.file}, so no effect is known."
        )
    rules = {each: rule for each in result.findings if (rule := slips.rule_for(each))}
    judges = {}
    for choice, proposal in {each.choice: each for each in rules.values()}.values():
        own = proposal.spec if proposal else spec
        for each in alternatives(own, configuration, [choice.name], notices):
            if each.reading.name == choice.value:
                judges[choice] = Judge(own, each, plan, proposal=proposal)
    with Workers(plan) as workers, workers.interruptible():
        judging.look([*judges.values()], workers)
        judging.prove([*judges.values()], workers)
        judging.check(workers)
        judging.weigh(workers)
    judged = {judge.alternative.choice: each for judge, each in judging.judgements.items()}
    effects = {
        finding: judged[rule.choice]
        for finding, rule in rules.items()
        if rule.choice in judged and judged[rule.choice].verdict != "unread"
    }

    def weight(finding: Finding) -> tuple[object, ...]:
        if not (each := effects.get(finding)):
            return (1,)
        return 0 if each.breaks or each.weight or each.effect else 2, *rank(each)

    return workers.deliver(
        PlayedProofreading(
            **vars(replace(result, findings=tuple(sorted(result.findings, key=weight)))),
            effects=effects,
            agents=tuple(map(str, plan.setup(game).agents)),
            notices=(*notices, *workers.notices),
            partial=workers.interrupted,
        )
    )
