// Labels, lists and notifications each give some characters a meaning. Names from source files and listings pass
// through here, so that they stay text.

/** For the status bar and quick picks, where `$(name)` is an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, '\\$&');
}

/** For notifications, where `[text](target)` is a link and there is no escape. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}
