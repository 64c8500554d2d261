//! Non-negative least squares and cone angles, which need no model.

use core::ffi::c_void;

use conekit_core::angles::{Grams, Search, angles_fast_need, grams_need};
use conekit_core::nnls::{self, cone_storage, project_need};
use conekit_core::{Need, Scratch};

use crate::memory::{self, output, rows, values, zeroed};
use crate::status::{Status, status};

fn nnls_need(count: usize, dimension: usize) -> Need {
    Need::new(cone_storage(count, dimension), 0).and(project_need(count, dimension))
}

fn angles_need(a_count: usize, b_count: usize) -> Need {
    grams_need(a_count, b_count).and(angles_fast_need(a_count, b_count))
}

/// Returns the scratch of `conekit_nnls` for `count` generators of `dimension` values.
#[unsafe(no_mangle)]
pub extern "C" fn conekit_nnls_scratch_bytes(count: usize, dimension: usize) -> usize {
    nnls_need(count, dimension).bytes::<f32>()
}

/// Finds the `count` weights, none negative, whose sum of generators is nearest to `point`.
///
/// The generators lie end to end, and each has `dimension` values, as the point has. `residual` gets the
/// distance that is left. It fails if a value is not finite, or the scratch, at any alignment, is too short.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_nnls(
    generators: *const f32,
    count: usize,
    dimension: usize,
    point: *const f32,
    weights: *mut f32,
    residual: *mut f32,
    scratch: *mut c_void,
    scratch_bytes: usize,
) -> Status {
    status(|| {
        // SAFETY: by the contract.
        let (generators, point) = unsafe { (rows(generators, count, dimension)?, values(point, dimension)?) };
        // SAFETY: by the contract.
        let (weights, residual, scratch) =
            unsafe { (zeroed(weights, count)?, output(residual)?, memory::bytes(scratch, scratch_bytes)?) };
        let mut scratch = Scratch::from_bytes(scratch, nnls_need(count, dimension))?;
        let cone = nnls::Cone::prepare(generators, scratch.reals(cone_storage(count, dimension))?)?;
        let found = cone.project(point, nnls::Options::default(), weights, scratch)?;
        residual.write(found.residual);
        (found.status == nnls::Status::Optimal).then_some(()).ok_or(Status::ConekitErrorInexact)
    })
}

/// Returns the scratch of `conekit_cone_angles` for cones of these numbers of generators, of any dimension.
#[unsafe(no_mangle)]
pub extern "C" fn conekit_cone_angles_scratch_bytes(a_count: usize, b_count: usize) -> usize {
    angles_need(a_count, b_count).bytes::<f32>()
}

/// Finds the cosines of the angles between two cones, whose generators of `dimension` values lie end to end.
///
/// `cosines` has room for the smaller of the two counts. `found` gets the number of angles, which is the
/// smaller of the two ranks. It fails as `conekit_nnls` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_cone_angles(
    a: *const f32,
    a_count: usize,
    b: *const f32,
    b_count: usize,
    dimension: usize,
    cosines: *mut f32,
    found: *mut usize,
    scratch: *mut c_void,
    scratch_bytes: usize,
) -> Status {
    status(|| {
        // SAFETY: by the contract.
        let (a, b) = unsafe { (rows(a, a_count, dimension)?, rows(b, b_count, dimension)?) };
        // SAFETY: by the contract.
        let (cosines, found, scratch) = unsafe {
            (zeroed(cosines, a_count.min(b_count))?, output(found)?, memory::bytes(scratch, scratch_bytes)?)
        };
        let mut scratch = Scratch::from_bytes(scratch, angles_need(a_count, b_count))?;
        let all = Grams::of(a, b, &mut scratch)?.cosines(Search::default(), scratch)?;
        cosines.iter_mut().zip(all).for_each(|(to, from)| *to = *from);
        found.write(all.len());
        Ok(())
    })
}
