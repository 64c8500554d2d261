//! `conekit demo`.

use std::fs::create_dir_all;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::input::{ReadOptions, read_matrix, write_npy};
use crate::synthetic::{SIDE, gestures, lit_shapes};
use crate::{Dataset, Error, Evaluation, Result, Split, Trainer, check_output};

use super::eval::print;

#[derive(clap::Args)]
pub struct Demo {
    /// Also write the sets as .npy files: the shapes to FOLDER/train and FOLDER/test, the gestures below FOLDER/gestures
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
}

impl Demo {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let (shapes, takes) = ([lit_shapes(8, 1), lit_shapes(10, 2)], [gestures(5, 1), gestures(10, 2)]);
        if let Some(folder) = &self.save {
            for ([train, test], folder) in [(&shapes, folder), (&takes, &folder.join("gestures"))] {
                save(train, &folder.join("train"))?;
                save(test, &folder.join("test"))?;
            }
        }
        writeln!(out, "Synthetic data: five gestures. A set is one take from a three-axis accelerometer.")?;
        show(&takes, out)?;
        writeln!(
            out,
            "\nSynthetic data: six matte shapes. A set is one object, at {SIDE} × {SIDE} pixels, under 24 lights."
        )?;
        show(&shapes, out)?;
        Ok(writeln!(out, "\nNext, on your own sets: conekit train DATA -o MODEL")?)
    }
}

fn show([train, test]: &[Dataset; 2], out: &mut dyn Write) -> Result<()> {
    writeln!(out, "Training on {} sets, then classifying {} new ones.\n", train.sets.len(), test.sets.len())?;
    let trained = Trainer::new().train(train)?;
    writeln!(out, "{trained}\n")?;
    Ok(print(&Evaluation { splits: vec![Split::new(train, test).judge(&trained.model)?] }, out)?)
}

fn save(data: &Dataset, folder: &Path) -> Result<()> {
    data.sets.iter().try_for_each(|set| {
        let class = folder.join(&set.label);
        create_dir_all(&class).map_err(|error| Error::from(error).in_file(&class))?;
        let path = class.join(&set.name).with_extension("npy");
        // A file that an earlier demo did not write may be someone's data.
        if read_matrix(&path, &ReadOptions::default()).ok().as_ref() != Some(&set.frames) {
            check_output(&path, &[&path])?;
        }
        write_npy(path, set.frames.rows())
    })
}
