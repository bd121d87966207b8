export default function handler(event: { messages: string[] }) {
  event.messages.push("Try /define SLO.");
}
