"""Where a file comes from."""

from pathlib import PurePosixPath
from typing import Annotated, Any, Self
from urllib.parse import unquote, urlparse

from pydantic import AfterValidator, Field, model_validator

from pipelinelib.settings import LocalPath, Settings


class Location(Settings):
    """A local file, or one that is fetched and checked against its hash."""

    path: LocalPath | None = None
    url: str | None = None
    package: str | None = Field(None, pattern=r"^\w[\w.-]*==[\w.]+$")
    sha256: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)] | None = (
        None
    )

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        origins = self.origins()
        if sum(value is not None for value in origins.values()) != 1:
            raise ValueError(f"give exactly one of {', '.join(origins)}.")
        if bool(self.url or self.package) != bool(self.sha256):
            raise ValueError("sha256 goes with url or package, and each of those needs it.")
        return self

    def origins(self) -> dict[str, object]:
        return {"path": self.path, "url": self.url, "package": self.package}

    @property
    def file_name(self) -> str:
        if self.package:
            return self.package.replace("==", "-") + ".whl"
        return PurePosixPath(unquote(urlparse(self.url or "").path)).name or "download"
