//! A file that only grows, by whole lines, whenever the program or the machine stops.

use std::fs::File;
use std::io::{Read, Write};
use std::path::PathBuf;

use crate::Error;
use crate::error::Result;

pub(super) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens or creates the file and hands each line to `take`, which may say what is wrong with it.
    ///
    /// A last line without its line feed was cut short by a crash. It is removed, unless `is_whole`.
    pub(super) fn open(
        path: PathBuf,
        is_whole: impl Fn(&str) -> bool,
        mut take: impl FnMut(&str) -> Result<(), String>,
    ) -> Result<Self> {
        let mut bytes = Vec::new();
        // Not in append mode, in which Windows cannot shorten a file. Reading leaves the cursor at the end.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = file.map_err(Error::io(&path))?;
        file.read_to_end(&mut bytes).map_err(Error::io(&path))?;

        let ended = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let keeps_last = is_whole(&String::from_utf8_lossy(&bytes[ended..]));
        let text = String::from_utf8_lossy(if keeps_last { &bytes } else { &bytes[..ended] });
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            take(line).map_err(|cause| Error::invalid(&path, format!("line {number}: {cause}")))?;
        }

        let mended = if keeps_last { file.write_all(b"\n") } else { cut(&mut file, ended as u64) };
        mended.map_err(Error::io(&path))?;
        Ok(Self { path, file })
    }

    /// Returns once the line is on the disk.
    pub(super) fn append(&mut self, line: &str) -> Result<()> {
        let written = self.file.write_all(format!("{line}\n").as_bytes());
        written.and_then(|()| self.file.sync_data()).map_err(Error::io(&self.path))
    }
}

fn cut(file: &mut File, length: u64) -> std::io::Result<()> {
    file.set_len(length)?;
    std::io::Seek::seek(file, std::io::SeekFrom::End(0)).map(drop)
}
