"""What `audit --no-slips` shows."""

from properties.surveys import Survey
from reports.commands.listing import heading
from reports.output.documents import Json, game_json
from reports.output.tables import sections
from reports.summaries.survey import survey_parts, survey_rows


def survey_text(survey: Survey) -> str:
    return sections(heading(survey.game), survey_parts(survey))


def survey_json(survey: Survey) -> Json:
    return game_json(survey.game) | survey_rows(survey)
