/**
 * The sprites, one character per pixel. A dot is transparent; looks.js maps letters to colours.
 * @typedef {readonly string[]} Sprite
 */

/** @param {TemplateStringsArray} source @returns {Sprite} */
const parseSprite = ([source]) => source.trim().split(/\s+/);

export const BODY = parseSprite`
  ..oooooooooooooooooooooooo..
  .ohhhhhhhhhhhhhhhhhhhhhhhbo.
  ohhwwwhwhhhhhhhhhhhhhhhhbbso
  ohwbbbbbbbbbbbbbbbbbbbbbbsso
  ohwbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbcccbbbbbbbbbbbbbbcccbsso
  ohhbcccbbbbbbbbbbbbbbcccbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohhbbbbbbbbbbbbbbbbbbbbbbsso
  ohbbbbbbbbbbbbbbbbbbbbbbssso
  obbsssssssssssssssssssssssso
  .osssssssssssssssssssssssso.
  ..oooooooooooooooooooooooo..`;

export const LEGS = parseSprite`
  ...odo........odo...
  ...odo........odo...
  .ooaaao......oaaaoo.
  oyaaaao......oaaaayo
  ooooooo......ooooooo`;

export const SHADOW = parseSprite`
  ..__________________________..
  ______________________________
  ....______________________....`;

/** Left arms, mirrored for the right. */
export const ARMS = {
  down: parseSprite`
    .....
    .....
    .....
    .....
    ...oo
    ..obb
    .ohbo
    .obso
    ..oo.`,
  out: parseSprite`
    .....
    .....
    .oo..
    ohbo.
    obboo
    .osbb
    ..ooo`,
  up: parseSprite`
    .oo..
    ohbo.
    obbo.
    .obo.
    .osbo
    ..osb
    ...oo`,
};

/** Left eyes. */
export const EYES = {
  open: parseSprite`
    ......
    ..kk..
    .kwkk.
    .kwkk.
    .kkkk.
    .kkkk.
    ..kk..`,
  wide: parseSprite`
    ..kkk.
    .kwwkk
    .kwwkk
    .kkkkk
    .kkkwk
    .kkkkk
    ..kkk.`,
  shut: parseSprite`
    ......
    ......
    ......
    ......
    k....k
    .kkkk.`,
  happy: parseSprite`
    ......
    ......
    ..kk..
    .kkkk.
    kk..kk
    k....k`,
  crossed: parseSprite`
    ......
    ......
    k...k.
    .k.k..
    ..k...
    .k.k..
    k...k.`,
};

/** Brows and other features around the left eye, mirrored for the right. */
export const BROWS = {
  none: parseSprite`.`,
  arched: parseSprite`
    ......
    ...dd.
    ..d...`,
  thick: parseSprite`
    ......
    ..kkkk
    .kkk..`,
  thin: parseSprite`
    ......
    ......
    ..ddd.`,
  lashes: parseSprite`
    ......
    ...dd.
    ..d...
    ......
    ......
    kk....`,
  glasses: parseSprite`
    ..........
    ..........
    .oooooo...
    o......o..
    o......ooo
    o......o..
    o......o..
    o......o..
    o......o..
    o......o..
    .oooooo...`,
};

/** Oculus's 15 visemes. */
export const MOUTHS = {
  sil: parseSprite`
    ............
    ..k......k..
    ...k....k...
    ....kkkk....`,
  PP: parseSprite`
    ............
    ...dddddd...
    ..kkkkkkkk..
    ...dddddd...`,
  FF: parseSprite`
    ............
    ..kkkkkkkk..
    .kkwwwwwwkk.
    ..dkwwwwkd..
    ...dddddd...`,
  TH: parseSprite`
    ..kkkkkkkk..
    .kwwwwwwwwk.
    .kmttttttmk.
    ..kkttttkk..
    ...kttttk...
    ....kkkk....`,
  DD: parseSprite`
    ..kkkkkkkk..
    .kwwwwwwwwk.
    .kmmttttmmk.
    ..kmmttmmk..
    ...kkkkkk...`,
  kk: parseSprite`
    ..kkkkkkkk..
    .kmwwwwwwmk.
    .kmmmmmmmmk.
    .kmttttttmk.
    ..kkkkkkkk..`,
  CH: parseSprite`
    ...kkkkkk...
    ..kwwwwwwk..
    ..kmmmmmmk..
    ..kwwwwwwk..
    ...kkkkkk...
    ....dddd....`,
  SS: parseSprite`
    ............
    .kkkkkkkkkk.
    .kwwwwwwwwk.
    .kkwwwwwwkk.
    ...kkkkkk...`,
  nn: parseSprite`
    ............
    ..kkkkkkkk..
    ..kwwwwwwk..
    ..kmmttmmk..
    ...kkkkkk...`,
  RR: parseSprite`
    ............
    ....kkkk....
    ...kwwwwk...
    ...kmmmmk...
    ...kkkkkk...
    ....dddd....`,
  aa: parseSprite`
    ..kkkkkkkk..
    .kmwwwwwwmk.
    .kmmmmmmmmk.
    .kmmmmmmmmk.
    .kmmmmmmmmk.
    .kmmttttmmk.
    ..kttttttk..
    ...kkkkkk...`,
  E: parseSprite`
    .kkkkkkkkkk.
    kmwwwwwwwwmk
    kmmmmmmmmmmk
    .kmmttttmmk.
    ..kttttttk..
    ...kkkkkk...`,
  I: parseSprite`
    kkkkkkkkkkkk
    kwwwwwwwwwwk
    .kmmmmmmmmk.
    ..kwwwwwwk..
    ...kkkkkk...`,
  O: parseSprite`
    ....kkkk....
    ...kmmmmk...
    ..kmmmmmmk..
    ..kmmmmmmk..
    ..kmmmmmmk..
    ...kmttmk...
    ....kkkk....`,
  U: parseSprite`
    ............
    .....kk.....
    ....kmmk....
    ....kmmk....
    ....kmmk....
    .....kk.....`,
};

export const WORRIED_MOUTH = parseSprite`
  ............
  ............
  ...kk..kk...
  ..k..kk..k..`;

/** Each is centred on the head, with its last three rows over the body. */
export const HATS = {
  bow: parseSprite`
    ............ooo.......ooo...
    ...........oyyaoo...ooyyao..
    ...........oyaaaaoooyaaaao..
    ...........oaaaeoyyaoeaaao..
    ...........oaaeeoyaaoeeaao..
    ...........oaaaeoaaeoeaaeo..
    ...........oeeeoooooooeeeo..
    ............ooo.ssss..ooo...
    ............................`,
  cap: parseSprite`
    ................oo..............
    ..........oooooooooooooo........
    ........ooyyyyaaaaaaaaaeoo......
    .......oyyaaaaawwwaaaaaaeeo.....
    ......oyaaaaaaawwwaaaaaaaeeo....
    ......oyaaaaaaawwwaaaaaaaeeo....
    .oooooooooooooooooaaaaaaaeeo....
    oyyaaaaaaaaaaaaaaeooooooooo.....
    .ooooooooooooooooo..............`,
  sprout: parseSprite`
    .........oooo.
    .ooo....oyyaao
    oyyaoo.oyaaaeo
    oyaaaaooaaeeo.
    .oeeaaaaoooo..
    ..ooooeo......
    .....oeo......
    ..............
    ..............
    ..............`,
  antenna: parseSprite`
    ..oo..
    .oyao.
    oywaao
    oyaaeo
    .oeeo.
    ..oo..
    .oaeo.
    oooooo
    ......
    ......`,
  ears: parseSprite`
    ..oo................oo..
    .ohbo..............obso.
    .ohabo............obaso.
    ohaaabo..........obaaaso
    ohaaaabo........obaaaaso
    .hhhhhh..........hhhhhh.
    ........................
    ........................`,
  crown: parseSprite`
    .o.....oo.....o.
    oyo...oyao...oao
    oyao.oyaaao.oaeo
    oyaaoyawwaaoaaeo
    oyaaaaawwaaaaaeo
    oeeeeeeeeeeeeeeo
    .oooooooooooooo.
    ................
    ................`,
  beanie: parseSprite`
    ............oooo............
    ...........owwwwo...........
    .......ooooowwwwooooo.......
    .....ooyyaaaooooaaaaeoo.....
    ...ooyyaaaaaaaaaaaaaaeeoo...
    ..oyyaaaaaaaaaaaaaaaaaaeeo..
    .oooooooooooooooooooooooooo.
    oyayayayayayayayayayayayaeeo
    oyayayayayayayayayayayayaeeo
    oooooooooooooooooooooooooooo`,
  horns: parseSprite`
    .o..................o.
    oyo................oao
    oyao..............oaeo
    oyaao............oaaeo
    .oaaeo..........oyaeo.
    ..oooo..........oooo..
    ......................
    ......................`,
  flower: parseSprite`
    ....ooo.....................
    ...oyyao....................
    .oooyaaooo..................
    oyyaoooyaao.................
    oyaowwwoaeo.................
    oaaowwwoeeo.................
    .oooooooooo.................
    ..oyaoaaeo..................
    ..oaeooeeo..................
    ...oo..oo...................`,
  buns: parseSprite`
    ..oooo................oooo..
    .ohhbbo..............obbhho.
    ohwbbbso............osbbbwho
    ohbbbbso............osbbbbho
    obbbbsso............ossbbbbo
    .oyaaaao............oaaaaao.
    .oaaeeeo............oeeeaao.
    ..ooooo..............ooooo..
    ............................`,
  headphones: parseSprite`
    .........oooooooooooooooo.........
    ......oooyyyyyyyyaaaaaaaaooo......
    ....ooyyaaaaaaaaaaaaaaaaaaaaoo....
    ...oyaeooooooooooooooooooooeaao...
    ..oyaoo....................ooaao..
    ..oao........................oao..
    .oooo........................oooo.
    oyaeo........................oeaao
    oyaeo........................oeaao
    oyaeo........................oeaao
    oyaeo........................oeaao
    oaaeo........................oeaao
    oaeeo........................oeeao
    .oooo........................oooo.`,
  propeller: parseSprite`
    ...ooooo....ooooo...
    ..orrrrroooowwwwwo..
    ...ooooo.oo.ooooo...
    ......oooooooo......
    ....ooyyorroaaoo....
    ...oyyaorrrroaaeo...
    ..oyaaaorrrroaaeeo..
    ..oooooooooooooooo..
    ....................
    ....................`,
  beret: parseSprite`
    ..............oo..............
    .........oooooaeoooo..........
    .....ooooyyyyyaaaaaaooo.......
    ...ooyyyyaaaaaaaaaaaaaaoo.....
    .ooyyaaaaaaaaaaaaaaaaaaeeo....
    oyaaaaaaaaaaaaaaaaaaaeeeeo....
    oaaaaaaaeeeeeeeeeeeeeeeoo.....
    .oeeeeeoooooooooooooooo.......
    ..ooooo.......................`,
  bowler: parseSprite`
    .........oooooooo.........
    .......ooggggddddoo.......
    ......ogggddddddddoo......
    ......oggdddddddddoo......
    ......oyyaaaaaaaaeeo......
    .oo...oyaaaaaaaaaeeo...oo.
    .odoooooooooooooooooooodo.
    ..oddddddddddddddddddddo..
    ...oooooooooooooooooooo...
    ..........................`,
};

/** How many rows of a hat are over the body, where that is not three. @type {Record<string, number>} */
export const HAT_OVERLAPS = { headphones: 10, flower: 4 };

/** The two animation frames of each mood's indicator. */
export const SIGNS = {
  loading: [
    parseSprite`
      ......
      ......
      ......
      ......
      gggg..
      ..g...
      .g....
      gggg..`,
    parseSprite`
      .ggggg
      ....g.
      ...g..
      ..g...
      .ggggg`,
  ],
  listening: [
    parseSprite`
      ......
      ......
      ......
      ......
      ..g...
      ...g..
      ...g..
      ..g...`,
    parseSprite`
      ......
      ......
      ....g.
      .....g
      ..g..g
      ...g.g
      ...g.g
      ..g..g
      .....g
      ....g.`,
  ],
  error: [
    parseSprite`
      ..rr..
      ..rr..
      ..rr..
      ..rr..
      ......
      ..rr..`,
    parseSprite`
      ......
      ..rr..
      ..rr..
      ..rr..
      ..rr..
      ......
      ..rr..`,
  ],
};
