"""All that a `Step` needs in order to show itself. It imports this module when it is asked to."""

from fastchain.report.as_json import step_record
from fastchain.report.describing import step_text
from fastchain.report.pictures import sheet

__all__ = ["sheet", "step_record", "step_text"]
