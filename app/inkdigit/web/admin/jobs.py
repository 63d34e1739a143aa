"""Starting, following and cancelling training jobs."""

from typing import Any

import msgspec
from flask import Blueprint, Response

from inkdigit import extras
from inkdigit.errors import UserError
from inkdigit.networks.catalogue import digit_models
from inkdigit.store import jobs, versions
from inkdigit.training import blog, recipes
from inkdigit.web import services
from inkdigit.web.admin.schemas import Job, NewJob, body_as, page_start, uploads
from inkdigit.web.openapi import described
from inkdigit.web.replies import reply

blueprint = Blueprint("jobs", __name__)

_PAGE = 20


@blueprint.get("/recipes")
def presets() -> Response:
    names = dict.fromkeys((*digit_models(), *recipes.SHIPPED))
    return reply({name: recipes.presets(name) for name in names})


@blueprint.get("/jobs")
def history() -> Response:
    with services.current().database.reading() as connection:
        rows, has_worker = (
            jobs.listing(connection, page_start(), _PAGE + 1),
            jobs.has_worker(connection),
        )
    return reply(
        {
            "jobs": msgspec.convert(rows[:_PAGE], list[Job]),
            "more": len(rows) > _PAGE,
            "worker": has_worker,
            "missing_extra": None if has_worker or extras.has("train") else _missing().message,
        }
    )


@blueprint.post("/jobs")
@described("Start a training job", NewJob, Job, 202)
def start() -> Response:
    changes = msgspec.structs.asdict(body_as(NewJob))
    model, name, parent = (changes.pop(key) for key in ("model", "recipe", "from_version"))
    recipe = recipes.build(model, name, changes)
    with services.current().database.reading() as connection:
        if parent is None and recipe.name == recipes.FINE_TUNE:
            parent = versions.live_numbers(connection)[model]
    return _enqueue(model, msgspec.to_builtins(recipe), parent)


@blueprint.post("/models/feedforward/import")
def import_matrices() -> Response:
    """A job, since making the Keras and LiteRT files takes TensorFlow."""
    extras.require("train", "Reading the blog's files")
    with services.current().ticket() as ticket:
        packed = blog.pack(*uploads(ticket, "w12", "w23"))
    return _enqueue("feedforward", {"name": jobs.IMPORT_RECIPE}, None, packed)


@blueprint.get("/jobs/<int:job>")
@described("Follow a job", reply=Job)
def follow(job: int, status: int = 200) -> Response:
    with services.current().database.reading() as connection:
        return reply(msgspec.convert(jobs.get(connection, job), Job), status)


@blueprint.post("/jobs/<int:job>/cancel")
@described("Stop a job", reply=Job)
def cancel(job: int) -> Response:
    with services.current().database.writing() as connection:
        jobs.cancel(connection, job)
    return follow(job)


def _missing() -> UserError:
    return extras.missing("train", "Retraining")


def _enqueue(
    model: str, recipe: dict[str, Any], parent: int | None, state: bytes | None = None
) -> Response:
    shared = services.current()
    with shared.database.writing() as connection:
        # A worker on another host has the extra, even if this host does not.
        if not (jobs.has_worker(connection) or extras.has("train")):
            raise _missing()
        if parent:
            try:
                versions.load(connection, model, parent)
            except UserError as error:
                raise UserError(error.code, f"from_{error.message}", 400, "from_version") from None
        # A double click, or a request sent again, would only train the same weights twice.
        twins = (
            job["id"]
            for job in jobs.unfinished(connection, model)
            if (job["recipe"], job["parent"]) == (recipe, parent)
            and (state is None or state == jobs.checkpoint(connection, job["id"]))
        )
        number = next(twins, None) or jobs.create(connection, model, recipe, parent, state)
        job = jobs.get(connection, number)
    shared.queue.put(job["id"])
    return reply(msgspec.convert(job, Job), 202)
