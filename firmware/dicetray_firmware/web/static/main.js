// The catalogue comes first, since the page's parts translate as they load.

import { loadLanguage } from "./language.js";

loadLanguage().then(() => import("./page.js"));
