domain: {size: [2, 1], cells: 20}
fluid: {viscosity: 0.05}
faces: {x-: {type: inlet, velocity: [0.4, 0]}, x+: {type: outlet, absorbing: 0.3}}
bodies: [{name: post, cylinder: {centre: [0.8, 0.45], diameter: 0.4}}]
time: {end: 4, average_from: 1, sample: 0.2}
probes: {wake: [1.4, 0.5]}
output: {mean_field: true}
