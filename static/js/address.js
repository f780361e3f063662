// The link in the address bar. A server reads it from the query. On the static site it is the fragment, which no host is sent.

const { inBrowser, siteUrl } = document.documentElement.dataset;
const onSite = inBrowser !== undefined;
const LOOPBACK = /^(localhost|.+\.localhost|127\.[\d.]+|\[::1\])$/;

/** The link that the address holds now. */
export const linkInAddress = () => (onSite ? location.hash : location.search).slice(1);

/** A link as `history` takes it. The site's fragment has no room for `anchor`. */
export const addressOf = (link, anchor = "") => (onSite ? `#${link}` : `?${link}${anchor}`);

/** The whole address for Copy link. */
export const addressToShare = (link) => (siteUrl ? `${siteUrl}#${link}` : new URL(addressOf(link), location.href).href);

/** Whether that address is of no use to anyone else. */
export const sharesLocally = () => !onSite && !siteUrl && LOOPBACK.test(location.hostname);

/** Lets a download be saved from its context menu, where there is a server to ask for it. */
export function pointDownload(anchor, link) {
  if (!onSite) anchor.search = link;
}
