"""Makes a page's links to files outside docs/ work on the site, as they do in the repository."""

import re
from pathlib import Path

from mkdocs.structure.files import File

OUTSIDE = re.compile(r"(?<=\]\()\.\./([^)#]+)")
PUBLISHED = r"source/\1.txt"


def on_files(files, config):
    """Publish each such file as plain text."""
    root = Path(config.docs_dir).parent
    pages = files.documentation_pages()
    for link in [link for page in pages for link in OUTSIDE.finditer(page.content_string)]:
        source, name = root / link[1], link.expand(PUBLISHED)
        if source.is_file() and name not in files.src_uris:
            files.append(File.generated(config, name, abs_src_path=str(source)))


def on_page_markdown(markdown, **_):
    """Point the links at the published copies."""
    return OUTSIDE.sub(PUBLISHED, markdown)
