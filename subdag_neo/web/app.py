"""The application: its files, its routes, and how failures reach the page."""

import logging
import traceback
from importlib.resources import files
from pathlib import Path

from flask import Flask, Response, jsonify, send_from_directory
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from subdag_loaders.common.advice import form_labels
from subdag_loaders.errors import InputError, LimitError, NotFoundError, SubdagError, UsageError
from subdag_neo.store.store import EmptyStoreError
from subdag_neo.web.desk import OutdatedError
from subdag_neo.web.guard import MOST_BYTES, MOST_SHARED_BYTES
from subdag_neo.web.orders import LABELS, without_folder
from subdag_neo.web.routes import Services, api, services

_STATUS = {OutdatedError: 409, NotFoundError: 404, LimitError: 413, UsageError: 400, InputError: 422}
# Python asks Windows' registry for these, which may call a script plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}

log = logging.getLogger(__name__)


def make_app(parts: Services) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["subdag_neo"] = parts
    app.config["MAX_CONTENT_LENGTH"] = MOST_SHARED_BYTES if parts.guard.is_shared else MOST_BYTES
    app.before_request(parts.guard.admit)
    app.before_request(_speak_of_the_form)
    app.after_request(parts.guard.stamp)
    app.add_url_rule("/", "first_page", lambda: _static_file("web", "index.html"))
    app.add_url_rule("/<any(web, render):package>/<name>", view_func=_static_file)
    app.register_blueprint(api)
    app.register_error_handler(Exception, _failure)
    return app


def _speak_of_the_form() -> None:
    form_labels.set(LABELS)


def _static_file(package: str, name: str) -> Response:
    folder = str(files(f"subdag_neo.{package}").joinpath("static"))
    return send_from_directory(folder, name, mimetype=_TYPES.get(Path(name).suffix))


def _failure(error: Exception) -> Response:
    status, message = _explained(error)
    response = jsonify(error=message)
    response.status_code = status
    if wait := getattr(error, "retry_after", None):
        response.headers["Retry-After"] = str(wait)
    return response


def _explained(error: Exception) -> tuple[int, str]:
    is_shared = services().guard.is_shared
    if isinstance(error, RequestEntityTooLarge):
        most = MOST_SHARED_BYTES if is_shared else MOST_BYTES
        return 413, f"That is more than the {most // 1024:,} KB that this site takes. Give it a part."
    if isinstance(error, HTTPException):
        return error.code or 500, error.description or error.name
    for kind, status in _STATUS.items():
        if isinstance(error, kind) and not (is_shared and isinstance(error, EmptyStoreError)):
            return status, without_folder(str(error))
    is_known = isinstance(error, SubdagError)
    log.error("%s", error if is_known else "".join(traceback.format_exception(error)))
    if is_shared:  # the message may name the server's files
        return 500, "The server failed. Your draft is kept. Try again later, or tell whoever runs this site."
    return 500, str(error) if is_known else "The server failed, and its terminal says why."
