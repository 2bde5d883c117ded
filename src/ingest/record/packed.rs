//! Bytes as they are stored: compressed, and with a checksum, since SQLite does not notice damage
//! within a value.

use flate2::Crc;

#[derive(Debug, Default)]
pub(in crate::ingest) struct Packed(pub(in crate::ingest) Vec<u8>);

impl Packed {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let mut packed = lz4_flex::compress_prepend_size(bytes);
        packed.extend(checksum(&packed));
        Self(packed)
    }

    /// `None` if it is damaged.
    pub(in crate::ingest) fn unpack(&self) -> Option<Vec<u8>> {
        let (block, sum) = self.0.split_last_chunk()?;
        if checksum(block) != *sum {
            return None;
        }
        lz4_flex::decompress_size_prepended(block).ok()
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}
