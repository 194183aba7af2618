"""The cluster's own Redis. It keeps nothing on disk: all that it holds is calls and heartbeats."""

from contextlib import closing
from pathlib import Path

from redis import RedisError

from dlserver.local_cluster.addresses import HOST, Address, write_secret
from dlserver.local_cluster.daemons import Daemon
from dlserver.local_cluster.programs import redis_server
from mediator.cluster.broker import Broker

_SETTINGS = """\
bind {host}
port {port}
requirepass {password}
save ""
appendonly no
"""


class RedisServer:
    def __init__(self, folder: Path) -> None:
        self.daemon = Daemon(folder)
        self._address = folder / "address.json"

    def start(self) -> str:
        """Its URL, once it answers."""
        folder = self.daemon.folder
        folder.mkdir(mode=0o700, exist_ok=True)
        address = Address.read(self._address) if self._address.exists() else Address.new()
        if not self.daemon.pid:
            address = address.or_elsewhere()
        address.write(self._address)
        url = f"redis://:{address.password}@{HOST}:{address.port}/0"
        write_secret(folder / "redis.conf", _SETTINGS.format(host=HOST, port=address.port, password=address.password))
        self.daemon.ensure([redis_server(), "./redis.conf"], {"DLSERVER_BROKER_URL": url, "LC_ALL": "C"})
        with closing(Broker(url)) as broker:
            self.daemon.wait_until(lambda: _answers(broker))
        return url

    def erase(self) -> None:
        for path in (self._address, self.daemon.folder / "redis.conf"):
            path.unlink(missing_ok=True)


def _answers(broker: Broker) -> bool:
    try:
        return bool(broker.redis.ping())
    except RedisError:
        return False
