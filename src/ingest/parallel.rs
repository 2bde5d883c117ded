//! Sharing work that blocks among the cores.

use super::CrawlError;

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The results are in the order of `inputs`.
pub(super) fn map<Input: Sync, Output: Send>(
    inputs: &[Input],
    work: impl Fn(&Input) -> Output + Sync,
) -> Result<Vec<Output>, CrawlError> {
    let work = &work;
    let shares = std::thread::scope(|scope| {
        let shares = inputs.chunks(inputs.len().div_ceil(cores()).max(1));
        let threads: Vec<_> = shares
            .map(|share| scope.spawn(move || share.iter().map(work).collect::<Vec<_>>()))
            .collect();
        let outcomes = threads.into_iter().map(|thread| thread.join());
        outcomes.collect::<Result<Vec<_>, _>>()
    });
    let shares = shares.map_err(|_| CrawlError::Stopped)?;
    Ok(shares.into_iter().flatten().collect())
}
