"""Puts the Flask application together."""

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from inkdigit import resources
from inkdigit.inputs import limits
from inkdigit.settings import Settings
from inkdigit.web import admin, api, corrections, pages, replies, security, services, status, tables


def build(settings: Settings) -> Flask:
    app = Flask("inkdigit", static_folder=resources.STATIC, template_folder=resources.TEMPLATES)
    app.config.update(
        MAX_CONTENT_LENGTH=limits.BODY_BYTES + 1, MAX_FORM_MEMORY_SIZE=limits.BODY_BYTES
    )
    app.url_map.strict_slashes = False
    app.url_map.merge_slashes = False
    shared = app.extensions[services.KEY] = services.Services(settings)
    for module in (api, tables, corrections, status, pages, admin):
        app.register_blueprint(module.blueprint)
    replies.handle_errors(app)
    wrapped = shared.metrics.timed(security.guarded(app.wsgi_app, settings))
    if proxies := int(settings.proxies or 0):
        wrapped = ProxyFix(wrapped, x_for=proxies, x_proto=1)
    app.wsgi_app = wrapped  # type: ignore[assignment]
    return app
