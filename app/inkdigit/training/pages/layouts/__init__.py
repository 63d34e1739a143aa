"""The kinds of page. Each takes a generator and the sources, and gives a sheet."""

from inkdigit.training.pages.layouts.fields import display, field, sketch
from inkdigit.training.pages.layouts.forms import form
from inkdigit.training.pages.layouts.loose import notes, prose, worksheet
from inkdigit.training.pages.layouts.tables import table

__all__ = ["display", "field", "form", "notes", "prose", "sketch", "table", "worksheet"]
