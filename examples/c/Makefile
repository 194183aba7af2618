# On Debian: apt install gcc make pkg-config libcurl4-openssl-dev libjansson-dev

CFLAGS ?= -O2
override CFLAGS += -std=c11 -Wall -Wextra -Wpedantic -Werror $(shell pkg-config --cflags libcurl jansson)
LDLIBS += $(shell pkg-config --libs libcurl jansson)

query: query.o libdlsql.a

libdlsql.a: dlsql.o
	$(AR) rcs $@ $^

query.o dlsql.o: dlsql.h

.PHONY: clean
clean:
	$(RM) query query.o dlsql.o libdlsql.a
