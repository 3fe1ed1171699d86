fn fragment(input: Fragment) -> vec4f {
    return image(input.screen) * input.color;
}
