//! What one page may cost. Each allowance grows with the page's size, so that no small page can
//! take much time or memory, whatever its shape.

use std::cell::Cell;
use std::time::Duration;

use super::PageError;

/// An amount that is `base`, and `per_byte` more for each byte of HTML.
struct Allowance {
    base: usize,
    per_byte: usize,
}

const MARKDOWN_BYTES: Allowance = Allowance {
    base: 256 << 10,
    per_byte: 8,
};
const ADDRESS_BYTES: Allowance = Allowance {
    base: 64 << 10,
    per_byte: 4,
};
const ITEM_BYTES: Allowance = Allowance {
    base: 256 << 10,
    per_byte: 4,
};
/// Generous, because old pages leave `<font>` open above every paragraph.
const COPIED_ATTRIBUTE_BYTES: Allowance = Allowance {
    base: 8 << 20,
    per_byte: 16,
};
/// A second, and one more for each megabyte. That is several times what the densest markup takes.
const MICROSECONDS: Allowance = Allowance {
    base: 1_000_000,
    per_byte: 1,
};
/// How many times slower than a release this build may be.
const SLOWNESS: u32 = if cfg!(debug_assertions) { 20 } else { 1 };
/// Reading the clock is a system call, which costs more than most steps.
const STEPS_BETWEEN_CLOCK_READINGS: u32 = 1024;

impl Allowance {
    fn for_page(&self, html_bytes: usize) -> usize {
        self.base
            .saturating_add(self.per_byte.saturating_mul(html_bytes))
    }
}

/// It must stay on the thread that made it, whose time it counts.
pub(super) struct Budget {
    html_bytes: usize,
    time: Duration,
    started: Duration,
    steps: Cell<u32>,
    is_out_of_time: Cell<bool>,
}

impl Budget {
    pub(super) fn for_page(html_bytes: usize) -> Self {
        let time = Duration::from_micros(MICROSECONDS.for_page(html_bytes) as u64);
        Self::with_time(html_bytes, time * SLOWNESS)
    }

    pub(super) fn with_time(html_bytes: usize, time: Duration) -> Self {
        Self {
            html_bytes,
            time,
            started: thread_time(),
            steps: Cell::new(0),
            is_out_of_time: Cell::new(false),
        }
    }

    pub(super) fn markdown_bytes(&self) -> usize {
        MARKDOWN_BYTES.for_page(self.html_bytes)
    }

    /// For the targets of links and images, once they are resolved.
    pub(super) fn address_bytes(&self) -> usize {
        ADDRESS_BYTES.for_page(self.html_bytes)
    }

    /// For one collection's items, as JSON.
    pub(super) fn item_bytes(&self) -> usize {
        ITEM_BYTES.for_page(self.html_bytes)
    }

    /// For the attributes of the elements that the parser repeats.
    pub(super) fn copied_attribute_bytes(&self) -> usize {
        COPIED_ATTRIBUTE_BYTES.for_page(self.html_bytes)
    }

    /// Counts one step of a long loop, and says whether the loop should stop. What it leaves half
    /// done does not matter, since [`Self::check_time`] then refuses the page.
    pub(super) fn is_out_of_time(&self) -> bool {
        let steps = self.steps.get().wrapping_add(1);
        self.steps.set(steps);
        if steps.is_multiple_of(STEPS_BETWEEN_CLOCK_READINGS) && !self.is_out_of_time.get() {
            self.read_clock();
        }
        self.is_out_of_time.get()
    }

    pub(super) fn check_time(&self) -> Result<(), PageError> {
        self.read_clock();
        if self.is_out_of_time.get() {
            return Err(PageError::TooSlow(self.time));
        }
        Ok(())
    }

    fn read_clock(&self) {
        let used = thread_time().saturating_sub(self.started);
        self.is_out_of_time.set(used >= self.time);
    }
}

/// Count only the time that this thread has run: a busy machine must not get a page refused.
#[cfg(any(target_os = "linux", target_os = "macos", target_os = "freebsd"))]
fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::try_from(time).unwrap_or_default()
}

/// Without a clock for the thread, assume that it gets a quarter of a core.
#[cfg(not(any(target_os = "linux", target_os = "macos", target_os = "freebsd")))]
fn thread_time() -> Duration {
    use std::sync::LazyLock;
    use std::time::Instant;

    const THREADS_PER_CORE: u32 = 4;
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed() / THREADS_PER_CORE
}
