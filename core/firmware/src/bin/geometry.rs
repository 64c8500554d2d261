//! NNLS and cone angles with no model, on nalgebra matrices whose columns are the generators.
//!
//! Both problems can be solved by hand, and the program fails unless it finds those answers.
#![no_std]
#![no_main]

use conekit_core::fixed::{Cone, ConeAngles, cone_angles_floats, cone_floats};
use conekit_firmware::Failure;
use nalgebra::{Matrix3, Matrix4x2, Vector3, Vector4};
use semihosting::println;

conekit_firmware::main!(solve);

fn solve() -> Result<(), Failure> {
    project().and_then(|()| angles())
}

fn project() -> Result<(), Failure> {
    let generators =
        Matrix3::from_columns(&[Vector3::x(), Vector3::new(1.0, 1.0, 0.0), Vector3::new(0.0, 1.0, 1.0)]);
    // Least squares alone would weigh the last generator by −4.
    let point = Vector3::new(3.0, 2.0, -4.0);
    let mut cone = Cone::<f32, 3, { cone_floats(3, 3) }>::new(&generators)?;
    let found = cone.project(point.as_slice())?;
    expect("weights", &found.weights, &[1.0, 2.0, 0.0])?;
    expect("residual", &[found.residual], &[4.0])
}

fn angles() -> Result<(), Failure> {
    let quadrant = Matrix4x2::identity();
    // These lean away from the quadrant's two edges, each in a direction of its own.
    let leaning =
        Matrix4x2::from_columns(&[Vector4::new(4.0, 0.0, 3.0, 0.0), Vector4::new(0.0, 3.0, 0.0, 4.0)]);
    let mut angles = ConeAngles::<f32, 2, { cone_angles_floats(2) }>::default();
    expect("cosines", angles.cosines(&quadrant, &leaning)?, &[0.8, 0.6])?;
    expect("similarity", &[angles.similarity(&quadrant, &leaning)?], &[0.5])?;
    // The spans are as close as before, but a cone has a direction.
    expect("similarity to the opposite cone", &[angles.similarity(&quadrant, &-leaning)?], &[0.0])
}

fn expect(name: &str, found: &[f32], expected: &[f32]) -> Result<(), Failure> {
    println!("{name}: {found:.4?}");
    let close = |(found, expected): (&f32, &f32)| (found - expected).abs() < 1e-5;
    let right = found.len() == expected.len() && found.iter().zip(expected).all(close);
    right.then_some(()).ok_or(Failure::Other("that is not the known answer"))
}
