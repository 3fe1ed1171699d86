fn fragment(input: Fragment) -> vec4f {
    return cube_map(tercet_image_0, tercet_sampler, reflect(-input.to_eye, input.normal)) * input.color;
}
