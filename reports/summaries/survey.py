"""Who can learn what, and the facts that nobody asked about, together."""

from properties.surveys import Survey
from reports.output.documents import Json
from reports.output.tables import sections
from reports.summaries.facts import facts_json, facts_text
from reports.summaries.learning import learning_json, learning_text


def survey_parts(survey: Survey) -> str:
    return sections(facts_text(survey), learning_text(survey.game, survey.hidden))


def survey_rows(survey: Survey) -> Json:
    return learning_json(survey.hidden) | facts_json(survey)
