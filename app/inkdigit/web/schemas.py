"""The types of the options that several routes take."""

from typing import Annotated

from msgspec import Meta

from inkdigit.networks.catalogue import digit_models

Threshold = Annotated[float, Meta(ge=0, le=1, description="The least confidence that is ok")]
# Plain strings, so that the code that knows the choices words the error.
DigitModel = Annotated[str, Meta(extra_json_schema={"enum": list(digit_models())})]
Format = Annotated[str | int, Meta(description="A length, or postal, card or cn_id")]
