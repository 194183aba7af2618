"""Plans and results that were used lately, within a memory bound."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any


class Cache:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._items: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if (item := self._items.get(key)) is None:
                return None
            self._items.move_to_end(key)
            return item[0]

    def takes(self, size: int) -> bool:
        """One item may have an eighth of the room, so that it cannot push out all the others."""
        return 8 * size <= self.capacity

    def put(self, key: Hashable, value: object, size: int) -> None:
        if not self.takes(size):
            return
        with self._lock:
            self._size += size - self._items.pop(key, (None, 0))[1]
            self._items[key] = value, size
            while self._size > self.capacity:
                self._size -= self._items.popitem(last=False)[1][1]
