"""Configures obstore from deltalake's storage options, and from each cloud's usual variables."""

import datetime
import hashlib
import os
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from obstore import exceptions
from obstore.store import from_url

from lakecurve._tables.model.errors import UnsupportedTableError

if TYPE_CHECKING:
    from obstore.store import ObjectStore

# The stores that can create a file only if it is absent, and what their settings start with.
_PREFIXES = {"s3": "aws_", "s3a": "aws_", "gs": "google_"} | dict.fromkeys(
    ["az", "adl", "abfs", "abfss", "azure"], "azure_"
)
# Settings of the HTTP client, which obstore takes apart from the store's.
_CLIENT_KEY = re.compile(
    r"allow_http|allow_invalid_certificates|default_content_type|http[12]_\w+|pool_\w+|proxy_\w+|"
    r"randomize_addresses|(connect_|read_)?timeout|user_agent"
)
_SECRET_KEY = re.compile(r"key|secret|token|password|sas|credential|service_account|proxy_url")
_UNSAFE_KEYS = ("s3_allow_unsafe_rename", "mount_allow_unsafe_rename", "allow_unsafe_rename")
# With one of these, obstore needs no help to find credentials.
_AMAZON_IDENTITIES = {"access_key_id", "web_identity_token_file"}
_TRUE = ("1", "true", "on", "yes", "y")
_CREDENTIAL_MINUTES = 10  # Amazon's library renews credentials that have less left.


class CloudSettings:
    def __init__(self, uri: str, options: Mapping[str, str]) -> None:
        parts = urlsplit(uri)
        self.uri, self.options, self._scheme = uri, dict(options), parts.scheme
        if self._scheme not in _PREFIXES:
            raise UnsupportedTableError(
                f"{self._scheme}:// storage is not supported: it is not known to have the atomic "
                "put-if-absent that Delta commits need"
            )
        self._prefix = _PREFIXES[self._scheme]
        # In Azure's URIs, what comes before an @ is the container.
        has_user = ":" in parts.netloc or (parts.username and self._prefix != "azure_")
        if parts.query or has_user:
            raise ValueError(
                "a table's URI cannot hold credentials or a query: give them as storage options"
            )
        self._given = {key.lower(): str(value) for key, value in options.items()}
        environment = {
            key.lower(): value
            for key, value in os.environ.items()
            if key.lower().startswith(self._prefix) or key.lower() in _UNSAFE_KEYS
        }
        #: All of them, by names without the prefix.
        self._values = {
            key.removeprefix(self._prefix): value
            for key, value in [*environment.items(), *self._given.items()]
        }
        self.fingerprint = hashlib.sha256(repr([uri, self._values]).encode()).digest()

    def connect(self) -> "ObjectStore":
        """Makes no request. obstore reads the environment itself, but for the client's settings."""
        client = {key: value for key, value in self._values.items() if _CLIENT_KEY.fullmatch(key)}
        if any("endpoint" in k and v.startswith("http://") for k, v in self._values.items()):
            client.setdefault("allow_http", "true")
        arguments: dict[str, Any] = {"client_options": client}
        if retries := self._values.get("max_retries"):
            arguments["retry_config"] = {"max_retries": int(retries)}
        config = {
            key.removeprefix("aws_"): value
            for key, value in self._given.items()
            if key.removeprefix(self._prefix) not in client
        }
        if self._prefix == "aws_":
            config["conditional_put"] = "etag"
            if self._values.get("s3_addressing_style") == "virtual":  # As deltalake spells it.
                config["virtual_hosted_style_request"] = "true"
            if not (self._values.keys() & _AMAZON_IDENTITIES or self._is_on("skip_signature")):
                arguments["credential_provider"] = self._use_amazon_profile(config)
        while True:
            try:
                return from_url(self.uri, config=config, **arguments)  # type: ignore[call-overload,no-any-return]
            except exceptions.UnknownConfigurationKeyError as error:
                # deltalake has options of its own, and ignores any that it does not know.
                unknown = next((key for key in config if f"'{key}'" in str(error)), None)
                if unknown is None:
                    raise
                del config[unknown]

    def _use_amazon_profile(self, config: dict[str, str]) -> Callable[[], dict[str, Any]]:
        """obstore knows no profiles or single sign-on, so Amazon's library finds credentials."""
        import botocore.session

        session = botocore.session.Session(profile=self._values.get("profile"))
        region = session.get_config_variable("region")
        if region and not self._values.keys() & {"region", "default_region"}:
            config["region"] = region
        if (credentials := session.get_credentials()) is None:
            raise PermissionError("no AWS credentials are in the options, environment or profile")

        def current() -> dict[str, Any]:
            frozen = credentials.get_frozen_credentials()
            lifetime = datetime.timedelta(minutes=_CREDENTIAL_MINUTES)
            return {
                "access_key_id": frozen.access_key,
                "secret_access_key": frozen.secret_key,
                "token": frozen.token,
                "expires_at": datetime.datetime.now(datetime.UTC) + lifetime,
            }

        return current

    def check_safe(self) -> None:
        for key in filter(self._is_on, _UNSAFE_KEYS):
            raise UnsupportedTableError(
                f"{self._scheme}:// storage with {'AWS_' * key.startswith('s3')}{key.upper()} is "
                "not supported: it gives up the atomic put-if-absent that Delta commits need"
            )
        if self._prefix == "aws_" and (lock := self._external_lock()):
            raise UnsupportedTableError(
                f"{self._scheme}:// storage with {lock} is not supported: other writers commit "
                "through a lock that would be ignored"
            )

    def _external_lock(self) -> str | None:
        if self._values.get("s3_locking_provider", "").strip().lower() not in ("", "none"):
            return "AWS_S3_LOCKING_PROVIDER"
        is_dynamo = self._values.get("conditional_put", "").lower().startswith("dynamo")
        return "AWS_CONDITIONAL_PUT" if is_dynamo else None

    def _is_on(self, key: str) -> bool:
        return self._values.get(key, "").lower() in _TRUE

    def hide_secrets(self, text: str) -> str:
        for key, value in self._values.items():
            if _SECRET_KEY.search(key) and len(value) > len("false"):
                text = text.replace(value, "...")
        return text
