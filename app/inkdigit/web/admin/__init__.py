"""The admin page and its API."""

from flask import Blueprint, Response

from inkdigit.web.admin import auth, corrections, jobs, versions

blueprint = Blueprint("admin", __name__, url_prefix="/admin")
blueprint.register_blueprint(auth.blueprint)

_api = Blueprint("api", __name__, url_prefix="/api")
_api.before_request(auth.require_operator)
for _module in (jobs, versions, corrections):
    _api.register_blueprint(_module.blueprint)
blueprint.register_blueprint(_api)


@blueprint.after_request
def never_cached(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response
