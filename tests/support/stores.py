"""Object stores on loopback: MinIO for S3, Azurite for Azure, and an emulator of Google's.

The fixtures `s3`, `azure` and `gcs` each give a new `Bucket`, and point the environment at its
server. `proxy` puts a `faulty_proxy.Proxy` between the environment and MinIO. scripts/test installs
the servers, and a test whose server is missing is skipped.
"""

import base64
import contextlib
import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pyarrow.fs
import pytest
from faulty_proxy import Proxy

_BUILD = Path(__file__).resolve().parents[2] / "build"
_CLOUD_PREFIXES = ("AWS_", "AZURE_", "GOOGLE_", "GCE_", "CLOUD_STORAGE_", "STORAGE_EMULATOR_")

ACCESS_KEY, SECRET_KEY = "dummykey", "dummysecret"
AZURE_ACCOUNT, AZURE_KEY = "account", base64.b64encode(SECRET_KEY.encode()).decode()


@dataclass(frozen=True)
class Bucket:
    name: str
    uri: str  #: Such as s3://name.
    port: int  #: Of the server itself.
    env: Mapping[str, str]  #: What sends a client to the server.
    #: Rooted in the bucket. It passes by any proxy, so it is neither counted nor spoilt.
    filesystem: pyarrow.fs.FileSystem

    def keys(self, prefix: str = "") -> list[str]:
        """Those of the objects below a directory, sorted."""
        selector = pyarrow.fs.FileSelector(prefix, allow_not_found=True, recursive=True)
        return sorted(info.path for info in self.filesystem.get_file_info(selector) if info.is_file)

    def read(self, key: str) -> bytes:
        with self.filesystem.open_input_stream(key, compression=None) as stream:
            return stream.read()

    def write(self, key: str, data: bytes) -> None:
        with self.filesystem.open_output_stream(key, compression=None) as stream:
            stream.write(data)

    def upload(self, folder: Path, prefix: str) -> str:
        """Copies a folder's files below a directory, and gives that directory's URI."""
        for path in folder.rglob("*"):
            if path.is_file():
                self.write(f"{prefix}/{path.relative_to(folder)}", path.read_bytes())
        return f"{self.uri}/{prefix}"

    def download(self, prefix: str, folder: Path) -> Path:
        for key in self.keys(prefix):
            path = folder / Path(key).relative_to(prefix)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.read(key))
        return folder


def _request(port: int, method: str, path: str, body: object = None) -> int:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    with contextlib.closing(connection):
        content = None if body is None else json.dumps(body)
        connection.request(method, path, content, {"Content-Type": "application/json"})
        return connection.getresponse().status


@contextlib.contextmanager
def _serving(command: list[object], env: Mapping[str, str], health: str = "/") -> Iterator[int]:
    """Runs a server in a folder of its own, with {port} filled in. Gives the port."""
    if not Path(str(command[0])).is_file():
        pytest.skip(f"there is no server at {command[0]}: scripts/test installs it")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [str(each).replace("{port}", str(port)) for each in command]
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "w+") as log:
        env = {"PATH": os.defpath, "HOME": folder, **env}
        process = subprocess.Popen(arguments, cwd=folder, env=env, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 120
            while process.poll() is None and time.monotonic() < deadline:
                with contextlib.suppress(OSError):
                    if _request(port, "GET", health) < 500:
                        break
                time.sleep(0.05)
            else:
                raise RuntimeError(f"{command[0]} did not start:\n{Path(log.name).read_text()}")
            yield port
        finally:
            process.kill()
            process.wait()


def run_minio() -> contextlib.AbstractContextManager[int]:
    env = {"MINIO_ROOT_USER": ACCESS_KEY, "MINIO_ROOT_PASSWORD": SECRET_KEY}
    env |= dict.fromkeys(["MINIO_UPDATE", "MINIO_CALLHOME_ENABLE", "MINIO_BROWSER"], "off")
    command = [_BUILD / "minio/bin/minio", "server", "data", "--address", "127.0.0.1:{port}"]
    return _serving([*command, "--quiet"], env, "/minio/health/cluster")


def _bucket(scheme: str, port: int, env: dict[str, str], whole: pyarrow.fs.FileSystem) -> Bucket:
    name = f"b{uuid.uuid4().hex[:16]}"
    whole.create_dir(name)
    rooted = pyarrow.fs.SubTreeFileSystem(name, whole)
    return Bucket(name, f"{scheme}://{name}", port, env, rooted)


def s3_bucket(port: int) -> Bucket:
    url = f"http://127.0.0.1:{port}"
    env = {
        "AWS_ENDPOINT_URL": url,
        "AWS_ALLOW_HTTP": "true",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_METADATA_ENDPOINT": url,  # For obstore, which ignores the line above.
    }
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # Amazon's library reads it as it starts.
    whole = pyarrow.fs.S3FileSystem(
        access_key=ACCESS_KEY,
        secret_key=SECRET_KEY,
        region="us-east-1",
        endpoint_override=url,
        allow_bucket_creation=True,
        allow_delayed_open=True,
    )
    return _bucket("s3", port, env, whole)


def _azure_bucket(port: int) -> Bucket:
    url = f"http://127.0.0.1:{port}/{AZURE_ACCOUNT}"
    env = {
        "AZURE_STORAGE_ENDPOINT": url,
        "AZURE_ALLOW_HTTP": "true",
        "AZURE_STORAGE_ACCOUNT_NAME": AZURE_ACCOUNT,
        "AZURE_STORAGE_ACCOUNT_KEY": AZURE_KEY,
    }
    whole = pyarrow.fs.AzureFileSystem(
        AZURE_ACCOUNT,
        account_key=AZURE_KEY,
        blob_storage_authority=f"127.0.0.1:{port}",
        dfs_storage_authority=f"127.0.0.1:{port}",
        blob_storage_scheme="http",
        dfs_storage_scheme="http",
    )
    return _bucket("abfs", port, env, whole)


def _gcs_bucket(port: int) -> Bucket:
    host = f"127.0.0.1:{port}"
    names = ("CLOUD_STORAGE_EMULATOR_ENDPOINT", "STORAGE_EMULATOR_HOST", "GOOGLE_BASE_URL")
    env = dict.fromkeys(names, f"http://{host}") | {"GOOGLE_SKIP_SIGNATURE": "true"}
    # A client that looks for credentials all the same must not leave loopback.
    env |= dict.fromkeys(["GCE_METADATA_ROOT", "GCE_METADATA_HOST", "GCE_METADATA_IP"], host)
    whole = pyarrow.fs.GcsFileSystem(
        anonymous=True, scheme="http", endpoint_override=host, project_id="project"
    )
    return _bucket("gs", port, env, whole)


def _enter(bucket: Bucket, monkeypatch: pytest.MonkeyPatch) -> Bucket:
    for name, value in bucket.env.items():
        monkeypatch.setenv(name, value)
    return bucket


@pytest.fixture(scope="session", autouse=True)
def no_real_cloud() -> Iterator[None]:
    """Hides the user's own accounts, and sends a stray request to a closed port of loopback."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_CLOUD_PREFIXES)]:
            patch.delenv(name)
        for name in "AWS_ENDPOINT_URL", "AZURE_STORAGE_ENDPOINT", "STORAGE_EMULATOR_HOST":
            patch.setenv(name, "http://127.0.0.1:1")
        patch.setenv("AWS_REGION", "us-east-1")
        patch.setenv("AWS_ACCESS_KEY_ID", ACCESS_KEY)
        patch.setenv("AWS_SECRET_ACCESS_KEY", SECRET_KEY)
        patch.setenv("AZURE_STORAGE_ACCOUNT_KEY", AZURE_KEY)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_CONFIG_FILE", os.devnull)
        patch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
        yield


@pytest.fixture(scope="session")
def minio(no_real_cloud) -> Iterator[int]:
    with run_minio() as port:
        yield port


@pytest.fixture(scope="session")
def azurite(no_real_cloud) -> Iterator[int]:
    folder = _BUILD / "azurite/bin"
    command = [folder / "azurite-blob", "--blobHost", "127.0.0.1", "--blobPort", "{port}"]
    command += ["--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent"]
    env = {"AZURITE_ACCOUNTS": f"{AZURE_ACCOUNT}:{AZURE_KEY}", "PATH": f"{folder}:{os.defpath}"}
    with _serving(command, env) as port:
        yield port


@pytest.fixture(scope="session")
def gcs_emulator(no_real_cloud) -> Iterator[int]:
    command = [Path(sys.executable).with_name("gcp-storage-emulator"), "start", "--quiet"]
    with _serving([*command, "--in-memory", "--host", "127.0.0.1", "--port", "{port}"], {}) as port:
        yield port


@pytest.fixture
def s3(minio, monkeypatch) -> Bucket:
    return _enter(s3_bucket(minio), monkeypatch)


@pytest.fixture
def azure(azurite, monkeypatch) -> Bucket:
    return _enter(_azure_bucket(azurite), monkeypatch)


@pytest.fixture
def gcs(gcs_emulator, monkeypatch) -> Bucket:
    return _enter(_gcs_bucket(gcs_emulator), monkeypatch)


@pytest.fixture
def proxy(s3, monkeypatch) -> Iterator[Proxy]:
    """From here on, AWS_ENDPOINT_URL is the proxy's."""
    with Proxy(s3.port) as running:
        monkeypatch.setenv("AWS_ENDPOINT_URL", running.url)
        yield running
