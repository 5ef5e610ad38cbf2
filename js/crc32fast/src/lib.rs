//! The real crate's tables are 16 KB that no compression shrinks. This gives the same sums from 1 KB.

pub fn hash(bytes: &[u8]) -> u32 {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}
