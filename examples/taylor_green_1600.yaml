# The Taylor-Green vortex at Re 1600, which breaks down into turbulence. Its planes of symmetry are
# slip faces, so this eighth of the periodic box with 256 cells stands for the whole with 512.
name: Taylor-Green vortex at Re 1600
domain: {size: [pi, pi, pi], cells: 256}
fluid: {viscosity: 1/1600}
faces: {x: slip, y: slip, z: slip}
initial:
  velocity: [sin(x)*cos(y)*cos(z), -cos(x)*sin(y)*cos(z), 0]
  pressure: (cos(2*x) + cos(2*y)) * (cos(2*z) + 2) / 16
reference: {speed: 1 m/s, length: 1 m}
solver: {collision: bgk}
time: {end: 12 s, sample: 0.05 s}
output: {plane: y, at: 0.1 m}
