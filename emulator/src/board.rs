//! A program on the emulated board: its sizes, its files and what it prints.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use elf::ElfBytes;
use elf::abi::{PF_W, PT_LOAD};
use elf::endian::LittleEndian;

use crate::error::{Error, Result};

const EMULATOR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../core/firmware/scripts/emulate");
const PROGRAM: &str = "firmware.elf";

/// A folder with a program in it, which is also all the storage that the program sees.
pub struct Board {
    pub folder: PathBuf,
    /// From the first byte of the image to the last.
    pub flash_bytes: u64,
    pub static_bytes: u64,
}

/// A set, as the board's sensor gives it.
pub struct Recording {
    pub frames: u32,
    pub bytes: Vec<u8>,
}

/// What the board said of a set.
pub struct Reply {
    pub instructions: u64,
    pub accepted: bool,
    pub label: String,
}

/// What the board said between a reset and its exit.
pub struct Run {
    pub replies: Vec<Reply>,
    pub stack_bytes: u64,
}

impl Board {
    pub fn new(folder: &Path) -> Result<Self> {
        let bytes = fs::read(folder.join(PROGRAM))?;
        let elf = ElfBytes::<LittleEndian>::minimal_parse(&bytes).map_err(|_| Error::NotElf)?;
        let loaded = elf.segments().ok_or(Error::NotElf)?.iter().filter(|segment| segment.p_type == PT_LOAD);
        let loaded: Vec<_> = loaded.collect();
        let stored = || loaded.iter().filter(|segment| segment.p_filesz > 0);
        let start = stored().map(|segment| segment.p_paddr).min().ok_or(Error::NotElf)?;
        let end = stored().map(|segment| segment.p_paddr + segment.p_filesz).fold(start, u64::max);
        let writable = loaded.iter().filter(|segment| segment.p_flags & PF_W != 0);
        // On RISC-V a section reserves all the rest of the RAM for the stack.
        let stack = elf.section_header_by_name(".stack").ok().flatten().map_or(0, |stack| stack.sh_size);
        let static_bytes = writable.map(|segment| segment.p_memsz).sum::<u64>().saturating_sub(stack);
        Ok(Self { folder: folder.into(), flash_bytes: end - start, static_bytes })
    }

    /// Resets the board, and plays these sets to it.
    pub fn run(&self, sets: &[Recording]) -> Result<Run> {
        let played = sets.iter().map(|set| [&set.frames.to_le_bytes()[..], &set.bytes].concat());
        fs::write(self.folder.join("sensor.bin"), played.collect::<Vec<_>>().concat())?;
        let output = Command::new(EMULATOR).arg(PROGRAM).current_dir(&self.folder).output();
        let output = output.map_err(|error| conekit::Error::from(error).in_file(EMULATOR))?;
        let [printed, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        if !output.status.success() {
            let cause = errors.rsplit("error: ").next().unwrap_or_default().trim();
            return Err(Error::Stopped { status: output.status, cause: cause.into() });
        }
        parse(&printed).ok_or_else(|| Error::Garbled(printed.to_string()))
    }
}

fn parse(printed: &str) -> Option<Run> {
    let mut lines = printed.lines();
    let stack_bytes = lines.next_back()?.strip_suffix(" bytes of stack")?.parse().ok()?;
    let reply = |line: &str| {
        let mut words = line.splitn(3, ' ');
        let (instructions, accepted) = (words.next()?.parse().ok()?, words.next()? == "accepted");
        Some(Reply { instructions, accepted, label: words.next()?.into() })
    };
    Some(Run { replies: lines.map(reply).collect::<Option<_>>()?, stack_bytes })
}
