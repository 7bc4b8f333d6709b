export function GET() {
  const tokens = ["A **day", " pass** costs $4.", "50."];
  return new Response(ReadableStream.from(tokens).pipeThrough(new TextEncoderStream()));
}
