"""Give each project one name of its own, although two repositories may share a name and two clones may differ."""

from collections import Counter
from collections.abc import Iterable

from jadis.recall.timeline import SessionInfo
from jadis.system.projects import Origin, Project, Projects


def with_project_names(sessions: list[SessionInfo], projects: Projects) -> list[SessionInfo]:
    """Return the sessions, changed so that two have the same `project` only if they belong to the same one."""
    origins = Counter(_origin(session) for session in sessions if session.project)
    groups: dict[Project, list[Origin]] = {}
    # Those that know their repository come first, so that the others join them. The busiest clone gives the name.
    for origin in sorted(origins, key=lambda origin: (not origin.repository, -origins[origin])):
        project = next((each for each in groups if projects.are_one(each, origin)), None) or _project(origin, projects)
        groups.setdefault(project, []).append(origin)
    names = {project: _name(project, groups) for project in groups}
    by_origin = {origin: names[project] for project, members in groups.items() for origin in members}
    return [session._replace(project=by_origin.get(_origin(session))) for session in sessions]


def _origin(session: SessionInfo) -> Origin:
    return Origin(session.project or "", session.cwd, session.repository, session.first_commit)


def _project(origin: Origin, projects: Projects) -> Project:
    found = projects.of(origin.cwd)
    return Project(origin.project, found.roots, origin.repository or found.repository)


def _name(project: Project, projects: Iterable[Project]) -> str:
    """Namesakes are told apart by the end of their repository's address or folder, as `work/app` and `hobby/app`."""
    namesakes = [_parts(other) for other in projects if other.name == project.name and other != project]
    if not namesakes:
        return project.name
    parts = _parts(project)
    sizes = (size for size in range(2, len(parts)) if all(other[-size:] != parts[-size:] for other in namesakes))
    return "/".join(parts[-next(sizes, len(parts)) :])


def _parts(project: Project) -> list[str]:
    return (project.repository or project.main or project.name).split("/")
