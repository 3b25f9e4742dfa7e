"""Who can learn what, and the facts that nobody asked about, together."""

from properties.surveys import Survey
from reports.output.documents import Json
from reports.output.tables import sections
from reports.summaries.facts import facts_json, facts_text
from reports.summaries.learning import learning_json, learning_text


def survey_text(survey: Survey) -> str:
    return sections(learning_text(survey.game, survey.hidden), facts_text(survey))


def survey_json(survey: Survey) -> Json:
    return learning_json(survey.hidden) | facts_json(survey)
