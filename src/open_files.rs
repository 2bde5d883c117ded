//! How the system's limit on open files is shared out.

use std::sync::LazyLock;

/// Files that the index, the log and our own requests to the site may have open.
const RESERVED_FILES: u64 = 200;
/// The socket, and one for the origin or for the file that is served.
const FILES_PER_CONNECTION: u64 = 2;
/// Our own requests may have one socket for this many visitors' connections. Under the usual limit
/// of 1,024 files, that is half of those reserved.
const CONNECTIONS_PER_OWN_SOCKET: usize = 4;
/// However low the limit is, the crawl and a few reads can go on side by side.
const FEWEST_OWN_SOCKETS: usize = 16;

/// The limit, which is first raised as far as the system allows.
pub(crate) fn limit() -> u64 {
    static LIMIT: LazyLock<u64> =
        LazyLock::new(|| rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX));
    *LIMIT
}

/// How many visitors can be connected, and how many sockets to the origin they can have in all.
pub(crate) fn possible_connections() -> usize {
    let connections = limit().saturating_sub(RESERVED_FILES) / FILES_PER_CONNECTION;
    usize::try_from(connections).unwrap_or(usize::MAX).max(1)
}

/// How many sockets to the origin the crawl and the tools can have.
pub(crate) fn own_sockets() -> usize {
    (possible_connections() / CONNECTIONS_PER_OWN_SOCKET).max(FEWEST_OWN_SOCKETS)
}
