// How a surface is lit. Colours are multiplied as they are written, as on the flat picture, so both views share a palette.
import { atlas } from "./atlas.js";
import { CanvasTexture, DoubleSide, LinearMipmapNearestFilter, Mesh, ShaderMaterial, UniformsLib, UniformsUtils, Vector2, Vector3, Vector4 } from "./three.js";

/** How many subjects the camera keeps a clear sight of. */
export const PEEPHOLES = 2;

const VERTEX = `
#include <common>
#include <shadowmap_pars_vertex>
attribute vec2 texel;
attribute vec3 tint, traits;
uniform float seconds, wind, cloud, drift;
uniform vec3 sunward;
varying vec3 vPlace;
varying vec4 vTint, vAspect;
varying vec2 vTexel;

void main() {
  float sway = traits.x, glow = traits.y, outline = traits.z;
  vec4 worldPosition = modelMatrix * vec4(position, 1.0);
  vec3 transformedNormal = normalMatrix * normal;
  #ifdef RESIDENT
    // A figure's own small shadows would only speckle it, so it takes the light from a little nearer the sun.
    worldPosition.xyz += sunward * 13.0;
  #endif
  #include <shadowmap_vertex>
  worldPosition = modelMatrix * vec4(position, 1.0);
  float gust = sin(seconds * 1.1 - worldPosition.x / 70.0 + worldPosition.z / 190.0) + sin(seconds * 4.7 + worldPosition.x / 9.0) * wind * 0.4;
  worldPosition.x += sway * (gust * (0.7 + wind * 1.5) + wind * 2.0);
  vPlace = worldPosition.xyz;
  vec3 facing = mat3(modelMatrix) * normal;
  vec2 aloft = vec2(vPlace.x - drift, vPlace.z) / 90.0;
  float overcast = smoothstep(1.3, 2.1, sin(aloft.x + sin(aloft.y * 1.7)) + sin(aloft.y * 1.3 + sin(aloft.x * 0.7) * 2.0) + cloud * 1.3);
  // Its share of the sun and of the sky, and where on the ground to look for lamplight.
  vAspect = vec4(smoothstep(-0.05, 0.7, dot(facing, sunward)) * (1.0 - overcast * 0.55), 0.9 + 0.1 * facing.y + 0.05 * facing.z, vPlace.xz + facing.xz * 5.0);
  vTint = vec4(tint, glow);
  vTexel = texel;
  vec4 seen = viewMatrix * worldPosition;
  seen.xyz *= 1.0 - outline * 2.5 / seen.z;
  gl_Position = projectionMatrix * seen;
}`;

const FRAGMENT = `
#include <common>
#include <shadowmap_pars_fragment>
uniform sampler2D sheet, lamps;
uniform vec2 sheetSize, townSize;
uniform vec3 ambient, sunlight;
uniform vec4 peepholes[${PEEPHOLES}];
uniform float seconds, rain, dark;
varying vec3 vPlace;
varying vec4 vTint, vAspect;
varying vec2 vTexel;

float roll(vec2 cell) {
  vec2 part = fract(cell * vec2(0.1731, 0.3719));
  return fract((part.x + 3.1) * (part.y + 7.7) * 61.3);
}

// One filtered look at the shadow map, where Three.js would take five: the edges are crisper, and cheaper.
float sunny() {
  vec3 at = vDirectionalShadowCoord[0].xyz + vec3(0.0, 0.0, directionalLightShadows[0].shadowBias);
  vec2 off = abs(at.xy - 0.5);
  return max(texture(directionalShadowMap[0], at), smoothstep(0.46, 0.5, max(off.x, off.y)));
}

// Square texels, blended only across the pixel that their edge falls in, so that they do not crawl.
vec4 paint(vec2 texel) {
  vec2 seam = floor(texel + 0.5), spread = max(fwidth(texel), 1e-4);
  vec2 at = seam + clamp((texel - seam) / min(spread, 1.0), -0.5, 0.5);
  return textureLod(sheet, at / sheetSize, log2(min(spread.x, spread.y) * 0.5 + max(spread.x, spread.y) * 0.25));
}

// Whatever stands between the camera and a subject is cut away, with a dithered edge.
bool inTheWay(vec4 subject) {
  vec3 toEye = normalize(cameraPosition - subject.xyz), offset = vPlace - subject.xyz;
  float along = dot(offset, toEye), off = length(offset - toEye * along);
  vec2 cell = mod(floor(gl_FragCoord.xy), 2.0);
  float dither = fract(cell.x * 0.5 + cell.y * 0.75);
  return off < subject.w * smoothstep(7.0, 16.0, along) * (0.86 + 0.18 * dither);
}

void main() {
  vec4 pixel = paint(vTexel);
  if (pixel.a < 0.5) discard;
  #ifdef SCENERY
    if (vPlace.y > 5.0) for (int n = 0; n < ${PEEPHOLES}; n++) if (inTheWay(peepholes[n])) discard;
  #endif
  vec3 colour = pixel.rgb / pixel.a * vTint.rgb;

  #ifdef WATER
    vec2 ripple = floor(vPlace.xz) / vec2(9.0, 5.0);
    float crest = sin(seconds * 1.4 + roll(floor(ripple)) * 60.0) * 0.9 - 0.55;
    if (abs(fract(ripple.x) - 0.45) < crest && fract(ripple.y + 0.01) < 0.2) colour = mix(colour, vec3(0.8, 0.95, 0.96), 0.75);
  #endif
  #ifdef SPLASHED
    if (rain > 0.3 && seconds > 0.0) {
      vec2 drop = floor(vPlace.xz) / 14.0;
      float life = seconds * 1.6 + roll(floor(drop)) * 9.0, age = fract(life), luck = roll(floor(drop) + floor(life));
      float ring = abs(length(fract(drop) - 0.35 - luck * 0.6) * 14.0 - age * 4.0);
      if (luck < 0.4 && ring < 0.55) colour = mix(colour, vec3(0.92, 0.97, 1.0), (1.0 - age) * 0.7 * rain);
    }
  #endif

  vec3 light = ambient * vAspect.y + sunlight * vAspect.x * sunny();
  if (dark > 0.05) {
    float lamp = textureLod(lamps, vAspect.zw / townSize, 0.0).r * (1.0 - smoothstep(20.0, 48.0, vPlace.y));
    light += vec3(1.0, 0.62, 0.16) * lamp * dark * dark * 0.95;
  }
  #ifdef RESIDENT
    // Nobody is lost in the dark.
    light = mix(min(light, 1.1), vec3(1.12, 1.07, 1.04) * vAspect.y, 0.45);
  #endif
  gl_FragColor = vec4(colour * mix(min(light, 1.12), vec3(1.0), vTint.a), 1.0);
}`;

// The clear parts of a picture cast no shadow.
const SHADOW_VERTEX = `
attribute vec2 texel;
varying vec2 vTexel;
void main() {
  vTexel = texel;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;
const SHADOW_FRAGMENT = `
uniform sampler2D sheet;
varying vec2 vTexel;
void main() {
  if (texelFetch(sheet, ivec2(vTexel), 0).a < 0.5) discard;
  gl_FragColor = vec4(1.0);
}`;

/** A canvas on the graphics card. */
export class Sheet {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.uniforms = { sheet: { value: null }, sheetSize: { value: new Vector2() } };
    this.show(canvas);
  }

  /** Take another canvas, or the same one repainted. @param {HTMLCanvasElement} canvas */
  show(canvas) {
    const { sheet, sheetSize } = this.uniforms;
    if (sheet.value?.image !== canvas) {
      this.dispose();
      sheet.value = Object.assign(new CanvasTexture(canvas), { flipY: false, premultiplyAlpha: true, minFilter: LinearMipmapNearestFilter });
      sheetSize.value.set(canvas.width, canvas.height);
    }
    sheet.value.needsUpdate = true;
  }

  dispose() {
    this.uniforms.sheet.value?.dispose();
  }
}

export class Materials {
  /** The hour, the weather and the shot, which every material reads. */
  shared = {
    ...Object.fromEntries(["seconds", "wind", "rain", "cloud", "drift", "dark"].map((name) => [name, { value: 0 }])),
    ...Object.fromEntries(["ambient", "sunlight", "sunward"].map((name) => [name, { value: new Vector3() }])),
    lamps: { value: null },
    townSize: { value: new Vector2() },
    peepholes: { value: Array.from({ length: PEEPHOLES }, () => new Vector4(0, 0, 0, 0)) },
  };
  #atlas = new Sheet(atlas.canvas);
  #version = atlas.version;
  #shadow = new ShaderMaterial({ vertexShader: SHADOW_VERTEX, fragmentShader: SHADOW_FRAGMENT, uniforms: this.#atlas.uniforms });
  scenery = this.lit(this.#atlas, "SCENERY");
  resident = this.lit(this.#atlas, "RESIDENT");

  /** @param {Sheet} sheet @param {...("SCENERY" | "RESIDENT" | "WATER" | "SPLASHED")} traits */
  lit(sheet, ...traits) {
    return new ShaderMaterial({
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      defines: Object.fromEntries(traits.map((trait) => [trait, ""])),
      uniforms: { ...UniformsUtils.clone(UniformsLib.lights), ...this.shared, ...sheet.uniforms },
      lights: true,
      shadowSide: DoubleSide,
    });
  }

  /** One that casts a shadow and takes them. @param {import("./three.js").BufferGeometry} [geometry] */
  mesh(geometry, material = this.scenery) {
    return Object.assign(new Mesh(geometry, material), { castShadow: true, receiveShadow: true, customDepthMaterial: this.#shadow });
  }

  /** Send the atlas again if models have added to it. */
  refresh() {
    if (this.#version !== atlas.version) this.#atlas.show(atlas.canvas);
    this.#version = atlas.version;
  }
}
