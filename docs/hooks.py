"""Adjusts the site: links to files outside docs/, and what the API reference reads of the code."""

import re
from pathlib import Path

import griffe
from mkdocs.structure.files import File

OUTSIDE = re.compile(r"(?<=\]\()\.\./([^)#]+)")
PUBLISHED = r"source/\1.txt"

griffe.stdlib_decorators["eigenpca._model.cached.cached"] = {"property"}


class OwnDefaults(griffe.Extension):
    """Parameters that are described together would all show the first one's default."""

    def on_object(self, *, obj, **_):
        """Take each default from the signature, and each type that the docstring leaves out."""
        if obj.docstring is None or not (obj.is_function or obj.is_class):
            return
        for section in obj.docstring.parsed:
            if isinstance(section, griffe.DocstringSectionParameters):
                for entry in (entry for entry in section.value if entry.name in obj.parameters):
                    entry.default = obj.parameters[entry.name].default
                    if any(entry.annotation is other.annotation for other in obj.parameters):
                        entry.annotation = obj.parameters[entry.name].annotation


def on_files(files, config):
    """Publish each file outside docs/ that a page links to, as plain text."""
    root = Path(config.docs_dir).parent
    pages = files.documentation_pages()
    for link in [link for page in pages for link in OUTSIDE.finditer(page.content_string)]:
        source, name = root / link[1], link.expand(PUBLISHED)
        if source.is_file() and name not in files.src_uris:
            files.append(File.generated(config, name, abs_src_path=str(source)))


def on_page_markdown(markdown, **_):
    """Point the links at the published copies."""
    return OUTSIDE.sub(PUBLISHED, markdown)
